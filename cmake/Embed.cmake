# Compiles `file` into `target` as `std::string_view npuscope::embedded::<name>()`.
function(npuscope_embed target name file)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.cpp)
    file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [=[
#include <string_view>
asm(".pushsection .rodata\n.balign 16\n@name@Begin: .incbin \"@file@\"\n@name@End:\n.popsection");
extern "C" __attribute__((visibility("hidden"))) const char @name@Begin[], @name@End[];
namespace npuscope::embedded {
std::string_view @name@() { return {@name@Begin, @name@End}; }
}
]=])
    target_sources(${target} PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file} SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# Embeds each of `files`. Sets `declarations` to those of their functions, and `entries` to `entry` once for each file,
# with FILE_NAME and FUNCTION replaced.
function(npuscope_embed_each target name files entry)
    set(declarations "")
    set(entries "")
    foreach(file IN LISTS files)
        cmake_path(GET file FILENAME FILE_NAME)
        string(MAKE_C_IDENTIFIER "${name}_${FILE_NAME}" FUNCTION)
        npuscope_embed(${target} ${FUNCTION} ${file})
        string(APPEND declarations "std::string_view ${FUNCTION}();")
        string(CONFIGURE "${entry}," filled @ONLY)
        string(APPEND entries "${filled}")
    endforeach()
    set(declarations "${declarations}" PARENT_SCOPE)
    set(entries "${entries}" PARENT_SCOPE)
endfunction()

# Compiles `files` into `target` as `std::vector<resources::File> npuscope::resources::<name>()`, by their file names.
function(npuscope_embed_files target name files)
    npuscope_embed_each(${target} ${name} "${files}" [[{"@FILE_NAME@", embedded::@FUNCTION@()}]])
    set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.cpp)
    file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [=[
#include "resources/resources.h"
namespace npuscope {
namespace embedded { @declarations@ }
std::vector<resources::File> resources::@name@() { return {@entries@}; }
}
]=])
    target_sources(${target} PRIVATE ${source})
endfunction()

# Compiles `files` into `target` as `std::vector<std::string_view> npuscope::embedded::<name>()`.
function(npuscope_embed_texts target name files)
    npuscope_embed_each(${target} ${name} "${files}" [[@FUNCTION@()]])
    set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.cpp)
    file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [=[
#include <string_view>
#include <vector>
namespace npuscope::embedded {
@declarations@
std::vector<std::string_view> @name@() { return {@entries@}; }
}
]=])
    target_sources(${target} PRIVATE ${source})
endfunction()
