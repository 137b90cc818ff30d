#include "ui/state/faults.h"

namespace npuscope {

Problem problemFrom(const std::exception& exception, const std::string& subject)
{
    if (const auto* failure = dynamic_cast<const Failure*>(&exception))
        return failure->problem();
    if (dynamic_cast<const std::bad_alloc*>(&exception))
        return {"out-of-memory", subject + ": there is not enough memory.", "Close other programs and try again."};
    return {"internal-error", subject + ": " + exception.what() + ".",
            "This is a fault in npuscope; please report it. Your files are as they were."};
}

} // namespace npuscope
