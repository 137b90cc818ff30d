#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace npuscope {

/// Where a number came from, strongest first.
enum class Origin { Measured, Sampled, Estimated, Simulated, Entered };

std::string_view originName(Origin origin);
/// An unknown name gives the weakest origin.
Origin originNamed(std::string_view name);

/// A number with its origin, or the reason why there is none.
///
/// Arithmetic keeps the books: a result takes the weakest origin of its operands, rests on an assumed clock if
/// either does, and is unavailable if either is. A plain double is an exact factor and weakens nothing.
class Value {
public:
    Value() = default;
    Value(double number, Origin origin);
    static Value measured(double number) { return {number, Origin::Measured}; }
    /// The start of a sum, which weakens nothing that is added to it.
    static Value zero() { return measured(0); }
    static Value unavailable(std::string reason);
    /// A clock that nobody read.
    static Value assumedClock(double hertz);
    /// For a property of the chip, such as the clock that turns cycles into time: the time keeps the cycles' origin,
    /// and only an assumption carries over.
    Value asConversionFactor() const;

    explicit operator bool() const { return m_number.has_value(); }
    /// Only when available.
    double operator*() const { return m_number.value(); }
    double orZero() const { return m_number.value_or(0); }
    Origin origin() const { return m_origin; }
    bool restsOnAssumedClock() const { return m_assumedClock; }
    const std::string& reason() const { return m_reason; }

    friend Value operator+(const Value& left, const Value& right)
    {
        return combine(left, right, left.orZero() + right.orZero());
    }
    friend Value operator-(const Value& left, const Value& right)
    {
        return combine(left, right, left.orZero() - right.orZero());
    }
    friend Value operator*(const Value& left, const Value& right)
    {
        return combine(left, right, left.orZero() * right.orZero());
    }
    friend Value operator/(const Value& left, const Value& right);

    friend Value operator+(const Value& left, double right) { return left + measured(right); }
    friend Value operator-(const Value& left, double right) { return left - measured(right); }
    friend Value operator-(double left, const Value& right) { return measured(left) - right; }
    friend Value operator*(const Value& left, double right) { return left * measured(right); }
    friend Value operator*(double left, const Value& right) { return measured(left) * right; }
    friend Value operator/(const Value& left, double right) { return left / measured(right); }
    friend Value operator/(double left, const Value& right) { return measured(left) / right; }

private:
    static Value combine(const Value& left, const Value& right, double number);

    std::optional<double> m_number;
    Origin m_origin = Origin::Measured;
    bool m_assumedClock = false;
    std::string m_reason = "not measured";
};

} // namespace npuscope
