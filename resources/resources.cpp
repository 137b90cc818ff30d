#include "resources/resources.h"

namespace npuscope {

namespace embedded {
std::string_view faceDetector();
std::string_view faceLandmarks();
std::string_view irisLandmarks();
std::string_view faceDetectorCompiled();
std::string_view exampleWorkspace();
std::string_view exampleDetector();
std::string_view exampleLandmark();
std::string_view exampleIris();
std::string_view faceApp();
std::string_view bootstrap();
std::string_view tfliteRunner();
} // namespace embedded

std::vector<resources::File> resources::sampleModels()
{
    return {{"face_detector.tflite", embedded::faceDetector()},
            {"face_landmarks.tflite", embedded::faceLandmarks()},
            {"iris_landmarks.tflite", embedded::irisLandmarks()}};
}

resources::File resources::compiledSample()
{
    return {"face_detector_vela.tflite", embedded::faceDetectorCompiled()};
}

std::vector<resources::File> resources::exampleWorkspace()
{
    return {{"runs/blazeface.npus", embedded::exampleDetector()},
            {"runs/face-landmark.npus", embedded::exampleLandmark()},
            {"runs/iris-landmark.npus", embedded::exampleIris()},
            {"workspace.json", embedded::exampleWorkspace()}};
}

std::vector<resources::File> resources::exampleApplication()
{
    auto files = sampleModels();
    files.push_back({"app.py", embedded::faceApp()});
    return files;
}

std::string_view resources::bootstrapScript()
{
    return embedded::bootstrap();
}

std::string_view resources::tfliteRunnerScript()
{
    return embedded::tfliteRunner();
}

} // namespace npuscope
