#pragma once

#include "core/events/failure.h"

#include <dlfcn.h>

#include <vector>

/// The board's shared libraries. They stay loaded until the process exits.
namespace npuscope::agent {

/// Null when it cannot be loaded.
void* openLibrary(const std::string& path);
/// The first of `candidates` that exports `symbol`. Throws Failure with `code` and the loader's reasons.
void* openFirstLibrary(const std::vector<std::string>& candidates, const char* symbol, const char* code);
/// A library that something else has loaded, by a part of its path; null if there is none.
void* findLoadedLibrary(std::string name);
std::string loaderError();
/// The file that holds `address`.
std::string libraryOf(void* address);

template <typename Function>
bool find(void* library, const char* name, Function*& function)
{
    function = library ? reinterpret_cast<Function*>(dlsym(library, name)) : nullptr;
    return function != nullptr;
}

template <typename Function>
void require(void* library, const char* name, Function*& function, const char* code = "no-runtime")
{
    if (!find(library, name, function))
        throw Failure(code, loaderError(), "");
}

} // namespace npuscope::agent
