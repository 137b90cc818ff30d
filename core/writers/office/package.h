#pragma once

#include <string>
#include <vector>

/// The Open Packaging Conventions: a ZIP of typed parts that refer to each other.
namespace npuscope::office {

/// Masters and layouts share one range of ids. A master's layouts follow it.
inline constexpr long long firstMasterId = 2147483648;
inline constexpr long long idsPerMaster = 10000;

struct Link {
    /// The last word of the relationship's type, such as "slide".
    std::string kind;
    /// A part's name.
    std::string target;
};

struct Part {
    /// Such as "ppt/slides/slide1.xml". XML comes without its declaration.
    std::string name;
    std::string type;
    std::string bytes;
    /// Their ids are rId1, rId2 and so on.
    std::vector<Link> links;
};

/// The content type that ends in `suffix`, such as "theme+xml".
std::string officeType(const std::string& suffix);

/// The first part is the main document. Throws Failure.
std::string packaged(const std::vector<Part>& parts);

} // namespace npuscope::office
