#include "engine/base/maths.h"

#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <random>
#include <utility>
#include <vector>

namespace arche {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

struct Function {
  const char* name;
  double (*ours)(double, double);
  double (*system)(double, double);
  std::uint64_t hash;  // Of its results over arguments(); the WebAssembly build gives the same.
};

template <double (*Unary)(double)>
double unary(double x, double /*unused*/) {
  return Unary(x);
}

constexpr auto kFunctions = std::to_array<Function>({
    {"sin", unary<maths::sin>, unary<::sin>, 0xe81956d934f9be76},
    {"cos", unary<maths::cos>, unary<::cos>, 0x8eb68d7d21dce230},
    {"tan", unary<maths::tan>, unary<::tan>, 0xb4de36c05b23d70},
    {"asin", unary<maths::asin>, unary<::asin>, 0xf5ff00000bb1ecf4},
    {"acos", unary<maths::acos>, unary<::acos>, 0x731df9149a8fb3b1},
    {"atan", unary<maths::atan>, unary<::atan>, 0x8660ee04def29cb},
    {"sinh", unary<maths::sinh>, unary<::sinh>, 0x868ce502f76dae56},
    {"cosh", unary<maths::cosh>, unary<::cosh>, 0x7d9bbf73f0c7f322},
    {"tanh", unary<maths::tanh>, unary<::tanh>, 0x7876e87402bf6963},
    {"asinh", unary<maths::asinh>, unary<::asinh>, 0x170c6f836de5e432},
    {"acosh", unary<maths::acosh>, unary<::acosh>, 0xf2473b2708021202},
    {"atanh", unary<maths::atanh>, unary<::atanh>, 0x57daae43d69c296c},
    {"exp", unary<maths::exp>, unary<::exp>, 0x18f0a202e66a1532},
    {"expm1", unary<maths::expm1>, unary<::expm1>, 0x65afb68ee45d4688},
    {"log", unary<maths::log>, unary<::log>, 0x5605f9f375b180f4},
    {"log1p", unary<maths::log1p>, unary<::log1p>, 0xea7183c7cdf24ca1},
    {"log2", unary<maths::log2>, unary<::log2>, 0x2d61a47bd4985b1b},
    {"log10", unary<maths::log10>, unary<::log10>, 0x7954ddf994707cbd},
    {"cbrt", unary<maths::cbrt>, unary<::cbrt>, 0xa7b9b497a7182eb},
    {"atan2", maths::atan2, ::atan2, 0x6e17df51729411aa},
    {"pow", maths::pow, ::pow, 0xa652d40552e7a3fd},
    {"hypot", maths::hypot, ::hypot, 0xefd8b56880b27dd6},
    {"fmod", maths::fmod, ::fmod, 0x685f1067a9f689dd},
});

// A quarter are any bits at all; the rest are of the sizes that models use. Made from bits, as distributions differ
// between standard libraries.
double randomArgument(std::mt19937_64& random) {
  const std::uint64_t bits = random();
  if (random() % 4 == 0) return std::bit_cast<double>(bits);
  const int exponent = static_cast<int>(random() % 20) - 10;
  return std::ldexp(static_cast<double>(static_cast<std::int64_t>(bits)), exponent - 63);
}

std::vector<std::pair<double, double>> arguments() {
  constexpr std::array kEdges{0.0,    -0.0,  1.0,    -1.0,    0.5,       2.0,        -3.0,
                              5e-324, 710.0, -745.0, 1.7e308, kInfinity, -kInfinity, kNan};
  std::vector<std::pair<double, double>> pairs;
  for (const double x : kEdges) {
    for (const double y : kEdges) pairs.emplace_back(x, y);
  }
  std::mt19937_64 random(1);
  while (pairs.size() < 50'000) {
    const double x = randomArgument(random);
    const double y = randomArgument(random);
    if (!std::isnan(x) && !std::isnan(y)) pairs.emplace_back(x, y);
  }
  return pairs;
}

std::uint64_t bitsOf(double value) { return std::bit_cast<std::uint64_t>(std::isnan(value) ? kNan : value); }

std::uint64_t unitsInTheLastPlace(double a, double b) {
  return bitsOf(a) > bitsOf(b) ? bitsOf(a) - bitsOf(b) : bitsOf(b) - bitsOf(a);
}

TEST(Maths, EveryBitIsPinned) {
  const auto pairs = arguments();
  for (const Function& function : kFunctions) {
    std::uint64_t hash = 0;
    for (const auto& [x, y] : pairs) hash = (std::rotl(hash, 23) ^ bitsOf(function.ours(x, y))) * 0x9e3779b97f4a7c15;
    EXPECT_EQ(hash, function.hash) << function.name << " now hashes to 0x" << std::hex << hash;
  }
}

TEST(Maths, AgreesWithTheSystemLibraryToTheLastFewBits) {
  const auto pairs = arguments();
  for (const Function& function : kFunctions) {
    for (const auto& [x, y] : pairs) {
      ASSERT_LE(unitsInTheLastPlace(function.ours(x, y), function.system(x, y)), 4U)
          << function.name << " of " << std::hexfloat << x << ", " << y;
    }
  }
}

TEST(Maths, ExactCasesAreExact) {
  EXPECT_EQ(maths::pow(2, 10), 1024);
  EXPECT_EQ(maths::pow(10, 22), 1e22);
  EXPECT_EQ(maths::cbrt(-27), -3);
  EXPECT_EQ(maths::hypot(3, 4), 5);
  EXPECT_EQ(maths::log2(0.125), -3);
  EXPECT_EQ(maths::log10(1000), 3);
  EXPECT_EQ(maths::fmod(-7, 3), -1);
  EXPECT_EQ(maths::atan2(0, -1), std::numbers::pi);
}

}  // namespace
}  // namespace arche
