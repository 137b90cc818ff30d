find_program(NPUSCOPE_FLATC flatc REQUIRED)
add_custom_command(OUTPUT generated/tflite_generated.h
    COMMAND ${NPUSCOPE_FLATC} --cpp -o generated ${CMAKE_CURRENT_SOURCE_DIR}/model/tflite.fbs
    DEPENDS model/tflite.fbs)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /core/events/)
add_library(npuscope_core STATIC ${sources} generated/tflite_generated.h)
npuscope_subfolders(folders core)
list(REMOVE_ITEM folders core/accelerators core/events)
npuscope_layer(npuscope_core ${folders} core/accelerators/accelerator.h core/accelerators/delegate_npu.h)

# A family's headers are seen by the family itself, by its backend, and by the list of families.
npuscope_subfolders(families core/accelerators)
foreach(family IN LISTS families)
    npuscope_vendor_sources(${family}/*.cpp ${family} core/accelerators/own_record.h)
endforeach()
npuscope_vendor_sources(core/accelerators/families.cpp ${families})

# These run for every line of a large log. A precompiled header holds for one level of optimisation only.
set_source_files_properties(
    accelerators/ethos/counters.cpp accelerators/ethos/delegate_text.cpp accelerators/ethos/npu_inferences.cpp
    accelerators/ethos/operator_traces.cpp
    accelerators/ethos/qread.cpp accelerators/ethos/qread_layers.cpp accelerators/tidl/cycle_tables.cpp
    accelerators/tidl/runtime_text.cpp store/line_pieces.cpp text/input_text.cpp
    PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
file(GLOB ethos_profiles CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/chips/ethos-u/*.json)
npuscope_embed_texts(npuscope_core ethosProfiles "${ethos_profiles}")
npuscope_embed(npuscope_core imx93Profile ${PROJECT_SOURCE_DIR}/resources/chips/imx93.json)
npuscope_embed(npuscope_core imx93VelaConfiguration ${PROJECT_SOURCE_DIR}/resources/chips/imx93.ini)
npuscope_embed(npuscope_core imx8mpProfile ${PROJECT_SOURCE_DIR}/resources/chips/imx8mp.json)
npuscope_embed(npuscope_core imx95Profile ${PROJECT_SOURCE_DIR}/resources/chips/imx95.json)
npuscope_embed(npuscope_core tiProfiles ${PROJECT_SOURCE_DIR}/resources/chips/ti.json)
npuscope_embed(npuscope_core pageScript ${PROJECT_SOURCE_DIR}/resources/page/page.js)
npuscope_embed(npuscope_core pageStyleSheet ${PROJECT_SOURCE_DIR}/resources/page/page.css)
target_include_directories(npuscope_core SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(npuscope_core PUBLIC npuscope_events fmt::fmt
    PRIVATE Qt6::Core pugixml::pugixml yaml-cpp PkgConfig::office)
target_compile_definitions(npuscope_core PUBLIC NPUSCOPE_VERSION="${PROJECT_VERSION}")
target_precompile_headers(npuscope_core PRIVATE
    <algorithm> <filesystem> <functional> <map> <memory> <optional> <set> <string> <variant> <vector> <fmt/format.h>)
npuscope_compile_in_units(npuscope_core)
