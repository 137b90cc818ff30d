#include "core/writers/office/backdrop.h"

#include "core/writers/office/colours.h"

#include <algorithm>
#include <cmath>

namespace npuscope::office {
namespace {

constexpr std::size_t patchesAcross = 160;
constexpr std::size_t patchesDown = 100;

} // namespace

double Ground::leastContrastWith(std::uint32_t ink) const
{
    return std::min({contrastOf(ink, darkest), contrastOf(ink, usual), contrastOf(ink, lightest)});
}

Backdrop::Backdrop(const Box& slide)
    : m_slide(slide)
    , m_patches(patchesAcross * patchesDown)
{
}

double Backdrop::grain() const
{
    return std::max(m_slide.width / patchesAcross, m_slide.height / patchesDown);
}

Backdrop::Range Backdrop::rangeOf(const Box& box) const
{
    const auto index = [](double share, std::size_t count) -> std::size_t {
        return share > 0 ? static_cast<std::size_t>(std::lround(std::min(share, 1.0) * static_cast<double>(count))) : 0;
    };
    const auto left = index(box.x / m_slide.width, patchesAcross);
    const auto top = index(box.y / m_slide.height, patchesDown);
    return {left, top, std::max(left, index(box.right() / m_slide.width, patchesAcross)),
            std::max(top, index(box.bottom() / m_slide.height, patchesDown))};
}

void Backdrop::paint(const Box& box, const std::function<void(Point, Patch&)>& visit)
{
    const auto range = rangeOf(box);
    for (auto row = range.top; row < range.bottom; ++row) {
        for (auto column = range.left; column < range.right; ++column)
            visit({(static_cast<double>(column) + 0.5) * m_slide.width / patchesAcross,
                   (static_cast<double>(row) + 0.5) * m_slide.height / patchesDown},
                  m_patches[row * patchesAcross + column]);
    }
}

Ground Backdrop::groundOf(const Box& box) const
{
    const auto range = rangeOf(box);
    std::vector<std::pair<double, std::uint32_t>> colours;
    colours.reserve(range.count());
    for (auto row = range.top; row < range.bottom; ++row) {
        for (auto column = range.left; column < range.right; ++column) {
            const auto colour = m_patches[row * patchesAcross + column].colour;
            colours.emplace_back(luminanceOf(colour), colour);
        }
    }
    if (colours.empty())
        return {white, white, white};
    std::ranges::sort(colours);
    const auto few = colours.size() / 40;
    return {colours[few].second, colours[colours.size() / 2].second, colours[colours.size() - 1 - few].second};
}

Box Backdrop::largestPart(const Box& box, const std::function<bool(const Patch&)>& isFree) const
{
    const auto range = rangeOf(box);
    Range best;
    // For each column, how many free patches end in the current row.
    std::vector<std::size_t> heights(patchesAcross);
    for (auto row = range.top; row < range.bottom; ++row) {
        for (auto column = range.left; column < range.right; ++column) {
            heights[column] = isFree(m_patches[row * patchesAcross + column]) ? heights[column] + 1 : 0;
            auto height = heights[column];
            for (auto left = column + 1; left-- > range.left && height > 0;) {
                height = std::min(height, heights[left]);
                if (height * (column + 1 - left) > best.count())
                    best = {left, row + 1 - height, column + 1, row + 1};
            }
        }
    }
    if (best.count() == 0)
        return {box.x, box.y, 0, 0};
    // A side that moves keeps a patch's distance from what it avoids.
    const auto cut = [](std::size_t patches, double size) {
        return patches == 0 ? 0 : (static_cast<double>(patches) + 1) * size;
    };
    const double width = m_slide.width / patchesAcross;
    const double height = m_slide.height / patchesDown;
    auto part = box.inset(cut(best.left - range.left, width), cut(best.top - range.top, height),
                          cut(range.right - best.right, width), cut(range.bottom - best.bottom, height));
    part.width = std::max(0.0, part.width);
    part.height = std::max(0.0, part.height);
    return part;
}

Box Backdrop::clearOfMarks(const Box& box) const
{
    return largestPart(box, [](const Patch& patch) { return !patch.isMark; });
}

Box Backdrop::clearOfArtwork(const Box& box) const
{
    const auto usual = groundOf(box).usual;
    return largestPart(box, [&](const Patch& patch) {
        return !patch.isMark && (patch.colour == usual || distanceOf(patch.colour, usual) < 14);
    });
}

} // namespace npuscope::office
