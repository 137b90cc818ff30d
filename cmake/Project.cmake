# Settings that the main build and the agent's cross build share.
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH NPUSCOPE_ROOT)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Designated initialisers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor
    -Wno-missing-field-initializers)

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

# Lets `target`, and whatever links it, include headers under `folder` by their path from the root. No other part of
# the tree becomes visible, so an include that points upwards fails to compile.
function(npuscope_layer target folder)
    set(view ${CMAKE_BINARY_DIR}/layers/${target})
    cmake_path(GET folder PARENT_PATH parent)
    file(MAKE_DIRECTORY ${view}/${parent})
    file(CREATE_LINK ${NPUSCOPE_ROOT}/${folder} ${view}/${folder} SYMBOLIC)
    target_include_directories(${target} PUBLIC ${view})
endfunction()
