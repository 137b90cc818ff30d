set(NPUSCOPE_SAMPLES ${CMAKE_CURRENT_BINARY_DIR}/samples CACHE INTERNAL "The generated sample models")
set(samples face_detector face_landmarks iris_landmarks)
list(TRANSFORM samples PREPEND ${NPUSCOPE_SAMPLES}/)
list(TRANSFORM samples APPEND .tflite)

add_custom_command(OUTPUT ${samples}
    COMMAND ${NPUSCOPE_DEPS}/python/bin/python -B ${CMAKE_CURRENT_SOURCE_DIR}/samples/generate.py ${NPUSCOPE_SAMPLES}
    DEPENDS samples/generate.py samples/graph.py samples/tflite_writer.py
    COMMENT "Generating the sample models")

# The self-test must not depend on any Vela at run time. The Python core is the one that NXP's images ship.
set(compiled ${NPUSCOPE_SAMPLES}/compiled/face_detector_vela.tflite)
add_custom_command(OUTPUT ${compiled}
    COMMAND ${NPUSCOPE_DEPS}/python/bin/vela ${NPUSCOPE_SAMPLES}/face_detector.tflite
        --accelerator-config ethos-u65-256 --config ${CMAKE_CURRENT_SOURCE_DIR}/chips/imx93.ini
        --system-config Ethos_U65_High_End --memory-mode Dedicated_Sram --arena-cache-size 393216
        --debug-force-legacy-core --output-dir ${NPUSCOPE_SAMPLES}/compiled > ${NPUSCOPE_SAMPLES}/vela.log
    DEPENDS ${NPUSCOPE_SAMPLES}/face_detector.tflite chips/imx93.ini
    COMMENT "Compiling the self-test's model")

add_library(npuscope_resources STATIC resources.cpp)
npuscope_layer(npuscope_resources resources)
npuscope_embed(npuscope_resources faceDetector ${NPUSCOPE_SAMPLES}/face_detector.tflite)
npuscope_embed(npuscope_resources faceLandmarks ${NPUSCOPE_SAMPLES}/face_landmarks.tflite)
npuscope_embed(npuscope_resources irisLandmarks ${NPUSCOPE_SAMPLES}/iris_landmarks.tflite)
npuscope_embed(npuscope_resources faceDetectorCompiled ${compiled})
npuscope_embed(npuscope_resources bootstrap ${CMAKE_CURRENT_SOURCE_DIR}/board/bootstrap.sh)
npuscope_embed(npuscope_resources tfliteRunner ${CMAKE_CURRENT_SOURCE_DIR}/board/tflite_runner.py)
file(GLOB hook CONFIGURE_DEPENDS board/hook/*.py marks/npuscope.py)
npuscope_embed_files(npuscope_resources hookFiles "${hook}")
npuscope_embed(npuscope_resources faceApp ${CMAKE_CURRENT_SOURCE_DIR}/examples/face-app/app.py)
set(example ${CMAKE_CURRENT_SOURCE_DIR}/examples/driver-monitor)
npuscope_embed(npuscope_resources exampleWorkspace ${example}/workspace.json)
npuscope_embed(npuscope_resources exampleDetector ${example}/runs/blazeface.npus)
npuscope_embed(npuscope_resources exampleLandmark ${example}/runs/face-landmark.npus)
npuscope_embed(npuscope_resources exampleIris ${example}/runs/iris-landmark.npus)
