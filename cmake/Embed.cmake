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

# Compiles `files` into `target` as `std::vector<resources::File> npuscope::resources::<name>()`, by their file names.
function(npuscope_embed_files target name files)
    set(declarations "")
    set(entries "")
    foreach(file IN LISTS files)
        cmake_path(GET file FILENAME file_name)
        string(MAKE_C_IDENTIFIER "${name}_${file_name}" function)
        npuscope_embed(${target} ${function} ${file})
        string(APPEND declarations "std::string_view ${function}();")
        string(APPEND entries "{\"${file_name}\", embedded::${function}()},")
    endforeach()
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
    set(declarations "")
    set(entries "")
    foreach(file IN LISTS files)
        cmake_path(GET file FILENAME file_name)
        string(MAKE_C_IDENTIFIER "${name}_${file_name}" function)
        npuscope_embed(${target} ${function} ${file})
        string(APPEND declarations "std::string_view ${function}();")
        string(APPEND entries "${function}(),")
    endforeach()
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
