#pragma once

#include "core/writers/office/deck_template.h"

/// The masters that npuscope makes itself: that of the built-in look, and that of the notes.
namespace npuscope::office {

inline constexpr auto notesMasterName = "ppt/notesMasters/notesMaster1.xml";

DeckTemplate builtInTemplate(const DeckStyle& style);
/// With its theme.
std::vector<Part> notesMasterParts();

/// `tag` is such as "sld".
std::string rootXml(std::string_view tag, std::string_view attributes, const std::string& content);
std::string shapeTree(const std::string& shapes);
/// The shapes of a page of notes, with a paragraph for each line.
std::string notesShapes(const std::string& notes);

} // namespace npuscope::office
