#include "core/run/value.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace npuscope {
namespace {

constexpr std::array<std::string_view, 5> originNames{"measured", "sampled", "estimated", "simulated", "entered"};

} // namespace

std::string_view originName(Origin origin)
{
    return originNames.at(static_cast<std::size_t>(origin));
}

Origin originNamed(std::string_view name)
{
    const auto* found = std::ranges::find(originNames, name);
    return found == originNames.end() ? Origin::Entered : static_cast<Origin>(found - originNames.begin());
}

Value::Value(double number, Origin origin)
    : m_number(std::isfinite(number) ? std::optional(number) : std::nullopt)
    , m_origin(origin)
    , m_reason(m_number ? "" : "not a finite number")
{
}

Value Value::unavailable(std::string reason)
{
    Value value;
    value.m_reason = std::move(reason);
    return value;
}

Value Value::assumedClock(double hertz)
{
    Value value(hertz, Origin::Entered);
    value.m_assumedClock = true;
    return value;
}

Value Value::asConversionFactor() const
{
    auto factor = *this;
    factor.m_origin = Origin::Measured;
    return factor;
}

Value Value::combine(const Value& left, const Value& right, double number)
{
    if (!left || !right)
        return left ? right : left;
    Value result(number, std::max(left.m_origin, right.m_origin));
    result.m_assumedClock = left.m_assumedClock || right.m_assumedClock;
    return result;
}

Value operator/(const Value& left, const Value& right)
{
    if (!left || !right)
        return left ? right : left;
    return *right == 0 ? Value::unavailable("its divisor is zero") : Value::combine(left, right, *left / *right);
}

} // namespace npuscope
