#include "core/writers/office/template_artwork.h"

#include "core/text/strings.h"
#include "core/writers/office/colours.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace npuscope::office {
namespace {

/// A fill's paint at a place in its shape, which runs from 0 to 1 both ways.
using Shader = std::function<Paint(Point)>;
using Outline = std::vector<Point>;

double radiansOf(pugi::xml_attribute angle)
{
    return angle.as_int() / 60000.0 * std::numbers::pi / 180;
}

/// An affine map of the plane.
struct Placement {
    Point origin;
    Point across{1, 0};
    Point down{0, 1};

    Point operator()(Point point) const
    {
        return {origin.x + across.x * point.x + down.x * point.y, origin.y + across.y * point.x + down.y * point.y};
    }

    Point undone(Point point) const
    {
        const double area = across.x * down.y - across.y * down.x;
        const Point offset{point.x - origin.x, point.y - origin.y};
        return {(offset.x * down.y - offset.y * down.x) / area, (offset.y * across.x - offset.x * across.y) / area};
    }

    Box bounds() const
    {
        const double x = origin.x + std::min(0.0, across.x) + std::min(0.0, down.x);
        const double y = origin.y + std::min(0.0, across.y) + std::min(0.0, down.y);
        return {x, y, std::abs(across.x) + std::abs(down.x), std::abs(across.y) + std::abs(down.y)};
    }
};

Placement placementFrom(const std::function<Point(Point)>& map)
{
    const auto origin = map({0, 0});
    const auto right = map({1, 0});
    const auto below = map({0, 1});
    return {origin, {right.x - origin.x, right.y - origin.y}, {below.x - origin.x, below.y - origin.y}};
}

/// From the unit square to the slide.
Placement placementOf(pugi::xml_node transform, const Placement& parent)
{
    const auto box = boxOf(transform);
    const double angle = radiansOf(transform.attribute("rot"));
    return placementFrom([&](Point unit) {
        const double x = (unit.x - 0.5) * (transform.attribute("flipH").as_bool() ? -box.width : box.width);
        const double y = (unit.y - 0.5) * (transform.attribute("flipV").as_bool() ? -box.height : box.height);
        return parent({box.x + box.width / 2 + x * std::cos(angle) - y * std::sin(angle),
                       box.y + box.height / 2 + x * std::sin(angle) + y * std::cos(angle)});
    });
}

/// From the coordinates of a group's members to the slide.
Placement memberPlacement(pugi::xml_node transform, const Placement& parent)
{
    const auto offset = transform.child("a:chOff");
    const double width = pointsOf(transform.child("a:chExt").attribute("cx"));
    const double height = pointsOf(transform.child("a:chExt").attribute("cy"));
    if (width <= 0 || height <= 0)
        return parent;
    const auto group = placementOf(transform, parent);
    return placementFrom([&](Point point) {
        return group({(point.x - pointsOf(offset.attribute("x"))) / width,
                      (point.y - pointsOf(offset.attribute("y"))) / height});
    });
}

/// In the unit square, with curves as their control points. None stands for the whole square.
std::vector<Outline> outlinesOf(pugi::xml_node properties)
{
    static const std::map<std::string_view, Outline> presets{
        {"ellipse", {{0.3, 0}, {0.7, 0}, {1, 0.3}, {1, 0.7}, {0.7, 1}, {0.3, 1}, {0, 0.7}, {0, 0.3}}},
        {"triangle", {{0.5, 0}, {1, 1}, {0, 1}}},
        {"rtTriangle", {{0, 0}, {1, 1}, {0, 1}}},
        {"diamond", {{0.5, 0}, {1, 0.5}, {0.5, 1}, {0, 0.5}}},
        {"frame",
         {{0, 0},
          {1, 0},
          {1, 1},
          {0, 1},
          {0, 0},
          {0.03, 0.03},
          {0.03, 0.97},
          {0.97, 0.97},
          {0.97, 0.03},
          {0.03, 0.03}}}};
    if (const auto preset = presets.find(properties.child("a:prstGeom").attribute("prst").value());
        preset != presets.end())
        return {preset->second};
    const auto extent = properties.child("a:xfrm").child("a:ext");
    std::vector<Outline> outlines;
    for (const auto path : properties.first_element_by_path("a:custGeom/a:pathLst").children()) {
        const double width = std::max(1, path.attribute("w").as_int(extent.attribute("cx").as_int()));
        const double height = std::max(1, path.attribute("h").as_int(extent.attribute("cy").as_int()));
        for (const auto step : path.children()) {
            if (outlines.empty() || isNamed(step, "a:moveTo"))
                outlines.emplace_back();
            for (const auto point : step.children("a:pt")) {
                // A point may be a formula's name.
                if (!parseNumber(point.attribute("x").value()) || !parseNumber(point.attribute("y").value()))
                    return {};
                outlines.back().push_back(
                    {point.attribute("x").as_int() / width, point.attribute("y").as_int() / height});
            }
        }
    }
    return outlines;
}

bool isWithin(const std::vector<Outline>& outlines, Point point)
{
    if (!(point.x >= 0 && point.x <= 1 && point.y >= 0 && point.y <= 1))
        return false;
    bool isInside = outlines.empty();
    for (const auto& outline : outlines) {
        for (std::size_t index = 0; index < outline.size(); ++index) {
            const auto& from = outline[index];
            const auto& to = outline[(index + 1) % outline.size()];
            if ((from.y > point.y) != (to.y > point.y)
                && point.x < from.x + (to.x - from.x) * (point.y - from.y) / (to.y - from.y))
                isInside = !isInside;
        }
    }
    return isInside;
}

bool hasWords(pugi::xml_node shape)
{
    return !shape.child("p:txBody")
                .find_node(
                    [](pugi::xml_node node) { return isNamed(node, "a:t") && !trimmed(node.child_value()).empty(); })
                .empty();
}

class ArtworkPainter {
public:
    ArtworkPainter(TemplateArchive& archive, const LayoutSource& source, const Box& slide, const PictureDecoder& decode)
        : m_archive(archive)
        , m_source(source)
        , m_decode(decode)
        , m_backdrop(slide)
    {
    }

    Backdrop painted()
    {
        const auto& slide = m_backdrop.slide();
        const Placement whole{{}, {slide.width, 0}, {0, slide.height}};
        const bool isOwn = !m_source.layout.child("p:cSld").child("p:bg").empty();
        m_part = isOwn ? m_source.layoutName : m_source.masterName;
        const auto background = (isOwn ? m_source.layout : m_source.master).child("p:cSld").child("p:bg");
        if (!background)
            fill(whole, {}, flat({m_source.themeColour("bg1"), 1}));
        else if (const auto reference = background.child("p:bgRef"))
            fill(whole, {}, themeShader(reference));
        else
            fill(whole, {}, shaderOf(fillIn(background.child("p:bgPr")), m_part));

        m_part = m_source.masterName;
        if (m_source.layout.attribute("showMasterSp").as_bool(true))
            paintMembers(m_source.master.first_element_by_path("p:cSld/p:spTree"), {});
        m_part = m_source.layoutName;
        paintMembers(m_source.layout.first_element_by_path("p:cSld/p:spTree"), {});
        return m_backdrop;
    }

private:
    static Shader flat(const Paint& paint)
    {
        return [paint](Point) { return paint; };
    }

    Shader gradientShader(pugi::xml_node gradient, const Paint& given) const
    {
        std::map<double, Paint> stops;
        for (const auto stop : gradient.child("a:gsLst").children())
            stops[shareIn(stop.attribute("pos"))] = m_source.paintOf(stop.first_child(), given);
        if (stops.empty())
            return {};
        const bool isRadial = !gradient.child("a:path").empty();
        const double angle = radiansOf(gradient.child("a:lin").attribute("ang"));
        const auto focus = gradient.child("a:path").child("a:fillToRect");
        const Point centre{(1 + shareIn(focus.attribute("l")) - shareIn(focus.attribute("r"))) / 2,
                           (1 + shareIn(focus.attribute("t")) - shareIn(focus.attribute("b"))) / 2};
        const double radius = std::hypot(std::max(centre.x, 1 - centre.x), std::max(centre.y, 1 - centre.y));
        return [=](Point point) {
            const double along = ((point.x - 0.5) * std::cos(angle) + (point.y - 0.5) * std::sin(angle))
                / (std::abs(std::cos(angle)) + std::abs(std::sin(angle)));
            const double position =
                isRadial ? std::hypot(point.x - centre.x, point.y - centre.y) / radius : 0.5 + along;
            const auto next = stops.lower_bound(position);
            if (next == stops.begin())
                return next->second;
            const auto last = std::prev(next);
            if (next == stops.end())
                return last->second;
            const double share = (position - last->first) / (next->first - last->first);
            return Paint{blend(last->second.colour, next->second.colour, share),
                         std::lerp(last->second.opacity, next->second.opacity, share)};
        };
    }

    Shader pictureShader(pugi::xml_node picture, const std::string& part, const Paint& given)
    {
        const auto blip = picture.child("a:blip");
        const auto name = m_archive.targetOf(part, blip.attribute("r:embed").value());
        if (name.empty())
            return {};
        constexpr std::size_t mostPictures = 24;
        if (!m_thumbnails.contains(name) && m_thumbnails.size() < mostPictures)
            m_thumbnails[name] = m_decode(m_archive.bytesOf(name));
        const auto found = m_thumbnails.find(name);
        // A picture that cannot be decoded may hold anything, so it counts as stripes that no text is legible on.
        if (found == m_thumbnails.end() || found->second.pixels.empty())
            return [](Point point) { return Paint{std::lround(50 * point.x) % 2 == 0 ? black : white, 1}; };
        const auto* thumbnail = &found->second;
        const double opacity = std::clamp(shareIn(blip.child("a:alphaModFix").attribute("amt"), 1), 0.0, 1.0);
        const auto cut = [&](const char* side) { return shareIn(picture.child("a:srcRect").attribute(side)); };
        const auto shown = Box{0, 0, 1, 1}.inset(cut("l"), cut("t"), cut("r"), cut("b"));
        const auto dark = m_source.paintOf(blip.child("a:duotone").first_child(), given);
        const auto light = m_source.paintOf(blip.child("a:duotone").last_child(), given);
        return [=](Point point) {
            const auto index = [](double share, std::size_t count) {
                return static_cast<std::size_t>(std::clamp(share, 0.0, 0.9999) * static_cast<double>(count));
            };
            const auto row = index(shown.y + point.y * shown.height, thumbnail->pixels.size() / thumbnail->width);
            const auto pixel =
                thumbnail->pixels[row * thumbnail->width + index(shown.x + point.x * shown.width, thumbnail->width)];
            return Paint{dark.opacity > 0 ? blend(dark.colour, light.colour, std::sqrt(luminanceOf(pixel)))
                                          : pixel & white,
                         opacity * (pixel >> 24) / 255};
        };
    }

    Shader shaderOf(pugi::xml_node fill, const std::string& part, const Paint& given = {})
    {
        if (isNamed(fill, "a:solidFill"))
            return flat(m_source.paintOf(fill.first_child(), given));
        if (isNamed(fill, "a:gradFill"))
            return gradientShader(fill, given);
        if (isNamed(fill, "a:blipFill") || isNamed(fill, "p:blipFill"))
            return pictureShader(fill, part, given);
        if (isNamed(fill, "a:pattFill"))
            return flat({blend(m_source.paintOf(fill.child("a:bgClr").first_child(), given).colour,
                               m_source.paintOf(fill.child("a:fgClr").first_child(), given).colour, 0.3),
                         1});
        // The fill's parents are the shape's properties, the shape and its group.
        if (const auto group = fill.parent().parent().parent(); isNamed(fill, "a:grpFill"))
            return shaderOf(fillIn(group.child("p:grpSpPr")), part);
        return {};
    }

    /// The theme's fills count from 1, and its backgrounds from 1001.
    Shader themeShader(pugi::xml_node reference)
    {
        const auto index = reference.attribute("idx").as_uint();
        const auto styles = m_source.theme.first_element_by_path("a:themeElements/a:fmtScheme")
                                .child(index > 1000 ? "a:bgFillStyleLst" : "a:fillStyleLst");
        unsigned number = 0;
        for (const auto style : styles.children()) {
            if (++number == index % 1000)
                return shaderOf(style, m_source.themeName, m_source.paintOf(reference.first_child()));
        }
        return {};
    }

    void fill(const Placement& placement, const std::vector<Outline>& outlines, const Shader& shader)
    {
        if (!shader)
            return;
        std::size_t corners = 4;
        for (const auto& outline : outlines)
            corners += outline.size();
        m_backdrop.paint(placement.bounds(), [&](Point centre, Backdrop::Patch& patch) {
            m_effortLeft -= std::min(m_effortLeft, corners);
            const auto point = placement.undone(centre);
            if (m_effortLeft == 0 || !isWithin(outlines, point))
                return;
            const auto paint = shader(point);
            patch = {blend(patch.colour, paint.colour, paint.opacity), patch.isMark && paint.opacity < 1};
        });
    }

    void paintShape(pugi::xml_node shape, const Placement& parent)
    {
        const auto properties = shape.child("p:spPr");
        const auto placement = placementOf(properties.child("a:xfrm"), parent);
        const auto box = placement.bounds();
        const auto& slide = m_backdrop.slide();
        const bool isPicture = isNamed(shape, "p:pic") || !properties.child("a:blipFill").empty();
        const auto own = isNamed(shape, "p:pic") ? shape.child("p:blipFill") : fillIn(properties);
        if (own)
            fill(placement, outlinesOf(properties), shaderOf(own, m_part));
        else if (!shape.attribute("useBgFill").as_bool())
            fill(placement, outlinesOf(properties), themeShader(shape.first_element_by_path("p:style/a:fillRef")));

        const double grain = m_backdrop.grain();
        const bool isLogo = isPicture && box.width < 0.4 * slide.width && box.height < 0.4 * slide.height;
        const bool isLabel = hasWords(shape) && box.width * box.height < 0.15 * slide.width * slide.height;
        const bool isRule = std::min(box.width, box.height) < grain && std::max(box.width, box.height) > 10 * grain;
        if (!isLogo && !isLabel && !isRule)
            return;
        const double wider = std::max(0.0, grain - box.width) / 2;
        const double higher = std::max(0.0, grain - box.height) / 2;
        m_backdrop.paint(box.inset(-wider, -higher, -wider, -higher),
                         [](Point, Backdrop::Patch& patch) { patch.isMark = true; });
    }

    void paintMembers(pugi::xml_node group, const Placement& placement)
    {
        for (const auto member : group.children()) {
            const auto identity = member.first_child();
            if (m_effortLeft == 0 || identity.child("p:nvPr").child("p:ph")
                || identity.child("p:cNvPr").attribute("hidden").as_bool())
                continue;
            if (isNamed(member, "p:grpSp"))
                paintMembers(member, memberPlacement(member.child("p:grpSpPr").child("a:xfrm"), placement));
            else if (member.child("p:spPr"))
                paintShape(member, placement);
            else
                paintMembers(member.child("mc:Fallback"), placement);
        }
    }

    TemplateArchive& m_archive;
    const LayoutSource& m_source;
    const PictureDecoder& m_decode;
    Backdrop m_backdrop;
    /// The part whose shapes are being painted.
    std::string m_part;
    std::map<std::string, Thumbnail> m_thumbnails;
    /// Patches times corners, so that no artwork can take long.
    std::size_t m_effortLeft = 30'000'000;
};

} // namespace

Backdrop backdropOf(TemplateArchive& archive, const LayoutSource& source, const Box& slide,
                    const PictureDecoder& decode)
{
    return ArtworkPainter(archive, source, slide, decode).painted();
}

} // namespace npuscope::office
