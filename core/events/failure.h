#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace npuscope {

/// Something that went wrong, in the user's terms. `code` is stable and may be relied on by scripts.
struct Problem {
    std::string code;
    std::string cause;
    std::string remedy;

    std::string message() const { return remedy.empty() ? cause : cause + " " + remedy; }
    bool operator==(const Problem&) const = default;
};

/// The one exception type of the project.
class Failure : public std::runtime_error {
public:
    explicit Failure(Problem problem)
        : std::runtime_error(problem.message())
        , m_problem(std::move(problem))
    {
    }
    Failure(std::string code, std::string cause, std::string remedy)
        : Failure(Problem{std::move(code), std::move(cause), std::move(remedy)})
    {
    }

    const Problem& problem() const { return m_problem; }

private:
    Problem m_problem;
};

/// A failure that the user's own file or argument caused.
class BadInput : public Failure {
public:
    using Failure::Failure;
};

} // namespace npuscope
