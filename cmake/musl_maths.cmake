# musl's maths functions, compiled from Emscripten's tree into both builds under names of our own. C libraries differ
# in the last bit of sin, exp and pow, and a run must not.
include(CheckIncludeFile)

block()
  set(musl "${ARCHE_EMSCRIPTEN_ROOT}/system/lib/libc/musl/src")
  set(headers "${PROJECT_BINARY_DIR}/musl_maths")

  # Each file defines the symbol of the same name; the tables have two underscores before theirs.
  set(functions
    sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp expm1 log log1p log2 log10 pow cbrt hypot fmod
    __sin __cos __tan __rem_pio2 __rem_pio2_large __expo2
    __math_divzero __math_invalid __math_oflow __math_uflow __math_xflow)
  set(tables exp_data log_data log2_data pow_data)
  set(table_symbols __exp_data __log_data __log2_data __pow_log_data)

  # The system's <math.h> comes first, so that its declarations keep their names.
  set(prelude "#include <math.h>\n#undef __FP_FAST_FMA\n#define hidden\n")
  foreach(symbol IN LISTS functions table_symbols)
    string(APPEND prelude "#define ${symbol} arche_musl_${symbol}\n")
  endforeach()
  string(APPEND prelude "double atan(double), exp(double), expm1(double), log(double), log1p(double);\n")
  file(CONFIGURE OUTPUT "${headers}/prelude.h" CONTENT "${prelude}" @ONLY)

  # musl's internal header, less the long double prototypes that clash with glibc's and the includes that it can spare.
  file(READ "${musl}/internal/libm.h" libm)
  string(REGEX REPLACE "\nhidden [^\n]*long double[^\n]*" "" libm "${libm}")
  string(REGEX REPLACE "#include (<endian.h>|\"fp_arch.h\")" "" libm "${libm}")
  file(CONFIGURE OUTPUT "${headers}/libm.h" CONTENT "${libm}" @ONLY)

  check_include_file(features.h ARCHE_HAS_FEATURES_H)
  if(NOT ARCHE_HAS_FEATURES_H)
    file(CONFIGURE OUTPUT "${headers}/features.h" CONTENT "")
  endif()

  set(sources ${functions} ${tables})
  list(TRANSFORM sources REPLACE "(.+)" "${musl}/math/\\1.c")
  # The `**` of the page's QuickJS is musl's smaller `pow`. Every `**` must agree with it to the last bit.
  set_source_files_properties("${musl}/math/pow_small.c" PROPERTIES COMPILE_DEFINITIONS arche_musl_pow=arche_quickjs_pow)
  add_library(arche_musl_maths STATIC ${sources} "${musl}/math/pow_small.c")
  target_include_directories(arche_musl_maths PRIVATE "${headers}")
  # musl shifts into the sign bit on purpose, and its own build does not ask for warnings.
  target_compile_options(arche_musl_maths PRIVATE -include prelude.h -O2 -w -fno-sanitize=all)
endblock()
