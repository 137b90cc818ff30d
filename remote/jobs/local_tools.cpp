#include "remote/jobs/local_tools.h"

namespace npuscope {

std::string localTfLiteLibrary()
{
    return NPUSCOPE_DEPS "/tflite/" NPUSCOPE_HOST_MACHINE "/liblitert-lm.so";
}

std::string localVela()
{
    return NPUSCOPE_DEPS "/python/bin/vela";
}

} // namespace npuscope
