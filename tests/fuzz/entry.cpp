#include "targets.h"

#include <cstdio>
#include <cstdlib>

/// libFuzzer's entry point; run.sh sets the environment.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    const std::string fault =
        cgscene::test::exercise(std::getenv("FUZZ_TARGET"), {data, size}, std::getenv("FUZZ_FOLDER"));
    if (!fault.empty()) {
        std::fprintf(stderr, "%s\n", fault.c_str());
        std::abort();
    }
    return 0;
}
