#include "programs.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

namespace cgscene {
namespace {

Path ownFolder() {
    Dl_info symbol{};
    link_map* module = nullptr;
    dladdr1(reinterpret_cast<void*>(&ownFolder), &symbol, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
    // The executable has no name in the link map, and dladdr gives only argv[0] for it.
    const bool isPlugin = module && module->l_name[0] != '\0';
    std::error_code ignored;
    return std::filesystem::canonical(isPlugin ? module->l_name : "/proc/self/exe", ignored).parent_path();
}

// Found on loading, since a plugin's path may be relative to a working folder that changes later.
const Path folder = ownFolder();

} // namespace

Path siblingProgram(std::string_view name) {
    for (const char* place : {".", "../lib/cgscene", "../../bin"}) {
        Path program = (folder / place / name).lexically_normal();
        if (program.is_absolute() && access(program.c_str(), X_OK) == 0 && !is_directory(program))
            return program;
    }
    return {};
}

} // namespace cgscene
