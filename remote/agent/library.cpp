#include "remote/agent/library.h"
#include <link.h>

namespace npuscope::agent {

/// RTLD_LOCAL, because some builds of TFLite export their own operator new and mmap.
void* openLibrary(const std::string& path)
{
    return dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
}

void* openFirstLibrary(const std::vector<std::string>& candidates, const char* symbol, const char* code)
{
    std::string reasons;
    for (const auto& path : candidates) {
        void* library = openLibrary(path);
        if (library && dlsym(library, symbol))
            return library;
        reasons += (reasons.empty() ? "" : "; ") + loaderError();
    }
    throw Failure(code, reasons, "");
}

void* findLoadedLibrary(std::string name)
{
    const auto complete = [](dl_phdr_info* library, std::size_t, void* data) {
        auto& path = *static_cast<std::string*>(data);
        if (std::string_view(library->dlpi_name).find(path) == std::string_view::npos)
            return 0;
        path = library->dlpi_name;
        return 1;
    };
    return dl_iterate_phdr(complete, &name) != 0 ? openLibrary(name) : nullptr;
}

std::string loaderError()
{
    const char* text = dlerror();
    return text ? text : "unknown loader error";
}

std::string libraryOf(void* address)
{
    Dl_info origin{};
    return dladdr(address, &origin) != 0 && origin.dli_fname ? origin.dli_fname : "";
}

} // namespace npuscope::agent
