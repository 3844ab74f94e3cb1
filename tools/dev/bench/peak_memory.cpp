// peak_memory OUTPUT PROGRAM ARGUMENT...: runs a program with its output in a file, and prints the most kilobytes that
// it held. Node cannot ask that of a child.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  const pid_t child = fork();
  if (child == 0) {
    if (std::freopen(argv[1], "w", stdout) != nullptr) execv(argv[2], argv + 2);
    _exit(127);
  }
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) < 0 || !WIFEXITED(status)) return 1;
#ifdef __APPLE__
  usage.ru_maxrss /= 1024;
#endif
  std::printf("%ld\n", usage.ru_maxrss);
  return WEXITSTATUS(status);
}
