#include "core/figures/shared_columns.h"

namespace npuscope {

Column npuPartColumn()
{
    return {"On NPU", "ms", "The NPU's part of the time: measured, or for an estimate predicted.", true};
}

Column hostPartColumn()
{
    return {"On host", "ms", "The host's part of the time: measured, or for an estimate predicted.", true};
}

Column limitColumn()
{
    return {"Limit", "",
            "Whichever is used most, of the MACs and each memory, if it reaches 50 %. Under-used: none does, so the "
            "layers are too small or thin to keep the NPU's units busy."};
}

Cell originCell(const Value& value)
{
    return textCell(value ? std::string(originName(value.origin())) : "");
}

} // namespace npuscope
