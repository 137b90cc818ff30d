add_library(npuscope_events STATIC descriptor.cpp event.cpp json.cpp name_list.cpp sha256.cpp
    sha256_instructions.cpp)
npuscope_layer(npuscope_events core/events)
target_include_directories(npuscope_events SYSTEM PRIVATE ${NPUSCOPE_JSON_INCLUDE})
target_compile_options(npuscope_events PRIVATE -O2 -ffunction-sections)
