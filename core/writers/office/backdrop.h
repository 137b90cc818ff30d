#pragma once

#include "core/writers/office/drawing.h"

#include <functional>
#include <vector>

namespace npuscope::office {

/// The colours behind a box, without the few most extreme.
struct Ground {
    std::uint32_t darkest = 0;
    std::uint32_t usual = 0;
    std::uint32_t lightest = 0;

    double leastContrastWith(std::uint32_t ink) const;
};

/// A coarse picture of what a layout shows behind a slide's own shapes.
class Backdrop {
public:
    struct Patch {
        std::uint32_t colour = 0xFFFFFF;
        /// Part of a logo or of the template's own words.
        bool isMark = false;
    };

    explicit Backdrop(const Box& slide);

    const Box& slide() const { return m_slide; }
    /// The longer side of a patch.
    double grain() const;
    /// Visits the patches whose centres are in `box`.
    void paint(const Box& box, const std::function<void(Point centre, Patch& patch)>& visit);

    Ground groundOf(const Box& box) const;
    /// The largest part of `box` that has no mark on it; it may be empty.
    Box clearOfMarks(const Box& box) const;
    /// The largest part that has neither a mark nor artwork that stands out.
    Box clearOfArtwork(const Box& box) const;

private:
    /// Columns and rows, of which the right and the bottom one are not included.
    struct Range {
        std::size_t left = 0, top = 0, right = 0, bottom = 0;

        std::size_t count() const { return (right - left) * (bottom - top); }
    };

    Range rangeOf(const Box& box) const;
    Box largestPart(const Box& box, const std::function<bool(const Patch&)>& isFree) const;

    Box m_slide;
    std::vector<Patch> m_patches;
};

} // namespace npuscope::office
