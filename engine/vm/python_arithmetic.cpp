// Python's division and rounding, where they differ from C++'s in sign or in the last bit.
#include <fmt/format.h>

#include <cstdlib>

#include "engine/vm/arithmetic.h"

namespace arche::python {
namespace {

// Rounds a float to a multiple of ten to the `zeros`, through its exact digits.
std::string roundWholeDigits(double value, std::size_t zeros) {
  std::string digits = fmt::format("{:0{}.0f}", std::trunc(value), zeros + 1);
  const std::size_t kept = digits.size() - zeros;
  const bool isTie =
      digits[kept] == '5' && digits.find_first_not_of('0', kept + 1) == std::string::npos && value == std::trunc(value);
  bool carries = isTie ? (digits[kept - 1] - '0') % 2 == 1 : digits[kept] >= '5';
  digits.resize(kept);
  for (std::size_t i = kept; carries && i-- > 0;) {
    carries = digits[i] == '9';
    digits[i] = carries ? '0' : static_cast<char>(digits[i] + 1);
  }
  return fmt::format("{}{}e{}", carries ? "1" : "", digits, zeros);
}

}  // namespace

double floorDivide(double dividend, double divisor) {
  const double remainder = maths::fmod(dividend, divisor);
  double quotient = (dividend - remainder) / divisor;
  if (remainder != 0 && (remainder < 0) != (divisor < 0)) quotient -= 1;
  if (quotient == 0) return std::copysign(0.0, dividend / divisor);
  // The quotient is whole but for rounding.
  const double below = std::floor(quotient);
  return quotient - below > 0.5 ? below + 1 : below;
}

double modulo(double dividend, double divisor) {
  const double remainder = maths::fmod(dividend, divisor);
  if (remainder == 0) return std::copysign(0.0, divisor);
  return (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
}

Fault power(Slot& result, double base, double exponent) {
  const double value = maths::pow(base, exponent);
  if (!std::isfinite(value) && std::isfinite(base) && std::isfinite(exponent)) {
    if (base == 0) return Fault::DivisionByZero;
    return std::isnan(value) ? Fault::NotReal : Fault::TooLarge;
  }
  result = floatSlot(value);
  return Fault::None;
}

// It rounds the float's exact value, so 2.675, which is a little less than it looks, gives 2.67.
double roundToDigits(double value, Slot digits) {
  constexpr Slot kMostDigits = 330;
  if (!std::isfinite(value) || digits > kMostDigits) return value;
  if (digits < -kMostDigits) return std::copysign(0.0, value);
  const std::string text = digits >= 0 ? fmt::format("{:.{}f}", std::fabs(value), digits)
                                       : roundWholeDigits(std::fabs(value), static_cast<std::size_t>(-digits));
  return std::copysign(std::strtod(text.c_str(), nullptr), value);
}

Fault domainFault(double result, double argument) {
  if (std::isnan(result)) return std::isnan(argument) ? Fault::None : Fault::NotReal;
  if (std::isfinite(result) || !std::isfinite(argument)) return Fault::None;
  return argument == 0 ? Fault::NotReal : Fault::TooLarge;
}

}  // namespace arche::python
