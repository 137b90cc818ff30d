# Settings that the main build and the agent's cross build share.
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH NPUSCOPE_ROOT)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Designated initialisers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor
    -Wno-missing-field-initializers)

include(${CMAKE_CURRENT_LIST_DIR}/Units.cmake)

find_program(NPUSCOPE_CCACHE ccache)
if(NPUSCOPE_CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER
        ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros ${NPUSCOPE_CCACHE})
endif()

# The cross compiler must see nlohmann_json without seeing the rest of this computer's headers.
find_path(NPUSCOPE_JSON_FOLDER nlohmann/json.hpp PATHS /usr/include REQUIRED)
set(NPUSCOPE_JSON_INCLUDE ${CMAKE_BINARY_DIR}/layers/json)
file(MAKE_DIRECTORY ${NPUSCOPE_JSON_INCLUDE})
file(CREATE_LINK ${NPUSCOPE_JSON_FOLDER}/nlohmann ${NPUSCOPE_JSON_INCLUDE}/nlohmann SYMBOLIC)

# Makes `path`, a folder or a header, visible by its path from the root under the include folder `view`.
function(npuscope_show view path)
    cmake_path(GET path PARENT_PATH parent)
    file(MAKE_DIRECTORY ${view}/${parent})
    file(CREATE_LINK ${NPUSCOPE_ROOT}/${path} ${view}/${path} SYMBOLIC)
endfunction()

# Lets `target`, and whatever links it, include the folders and headers that follow by their path from the root. No
# other part of the tree becomes visible, so an include that points upwards or at a vendor fails to compile.
function(npuscope_layer target)
    set(view ${CMAKE_BINARY_DIR}/layers/${target})
    # A link that an earlier configuration left would show more than is asked for.
    file(REMOVE_RECURSE ${view})
    foreach(path IN LISTS ARGN)
        npuscope_show(${view} ${path})
    endforeach()
    target_include_directories(${target} PUBLIC ${view})
endfunction()

# Sets `result` to the folders directly under `folder`, by their paths from the root.
function(npuscope_subfolders result folder)
    file(GLOB entries CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${NPUSCOPE_ROOT} ${NPUSCOPE_ROOT}/${folder}/*)
    list(FILTER entries EXCLUDE REGEX "\\.[a-z]+$")
    set(${result} ${entries} PARENT_SCOPE)
endfunction()

# Lets the sources that match `pattern`, and no others, include the vendors' folders that follow.
function(npuscope_vendor_sources pattern)
    string(MAKE_C_IDENTIFIER ${pattern} name)
    set(view ${CMAKE_BINARY_DIR}/layers/${name})
    file(REMOVE_RECURSE ${view})
    foreach(folder IN LISTS ARGN)
        npuscope_show(${view} ${folder})
    endforeach()
    file(GLOB sources CONFIGURE_DEPENDS ${NPUSCOPE_ROOT}/${pattern})
    set_property(SOURCE ${sources} APPEND PROPERTY INCLUDE_DIRECTORIES ${view})
endfunction()
