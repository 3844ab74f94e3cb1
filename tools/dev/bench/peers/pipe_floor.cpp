// The least that lockstep can cost: the same requests to the same plant, through bare pipes, with no model.
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "span.h"

#ifndef PLANT
#define PLANT "trivial_plant.py"
#endif

namespace {

using Pipe = std::array<int, 2>;

void startPlant(const Pipe& requests, const Pipe& answers) {
  if (fork() != 0) return;
  dup2(requests[0], STDIN_FILENO);
  dup2(answers[1], STDOUT_FILENO);
  close(requests[1]);
  const char* chosen = std::getenv("ARCHE_PYTHON");
  const char* python = chosen == nullptr ? "python3" : chosen;
  execlp(python, python, PLANT, nullptr);
  _exit(1);
}

// Gives the level in the answer. One this short comes in one read.
long ask(const Pipe& requests, const Pipe& answers, const char* request) {
  std::array<char, 512> answer{};
  if (write(requests[1], request, std::strlen(request)) < 0) std::exit(1);
  if (read(answers[0], answer.data(), answer.size() - 1) <= 0) std::exit(1);
  return std::strtol(std::strstr(answer.data(), "\"v\":") + 4, nullptr, 10);
}

}  // namespace

int main(int argc, char** argv) {
  const long long periods = millisecondsToSimulate(argc, argv);
  Pipe requests{};
  Pipe answers{};
  if (pipe(requests.data()) != 0 || pipe(answers.data()) != 0) return 1;
  startPlant(requests, answers);
  close(answers[1]);

  long level = ask(requests, answers, "{\"op\":\"start\"}\n");
  std::array<char, 512> request{};
  for (long long t = 0; t < periods * 1'000'000; t += 1'000'000) {
    std::snprintf(request.data(), request.size(),
                  R"({"op":"step","t":%lld,"until":%lld,"commands":[{"to":"pump.cmd","msg":"LEVEL",)"
                  R"("payload":{"v":%ld},"arrive":%lld}]})"
                  "\n",
                  t, t + 1'000'000, level + 1, t);
    level = ask(requests, answers, request.data());
  }
  close(requests[1]);
  wait(nullptr);
  std::printf("%ld\n", level);
}
