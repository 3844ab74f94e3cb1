// GCC's `flatten` inlines all the way down, and Clang's only one level. So the steps of a message that lie under a
// flattened function say it again for Clang, which makes the page a tenth faster. GCC's code would only get worse.
#pragma once

#ifdef __clang__
#define ARCHE_FLATTEN_AGAIN [[gnu::flatten]]
#else
#define ARCHE_FLATTEN_AGAIN
#endif
