#pragma once

#include "core/analysis/application/frame.h"
#include "core/figures/slide.h"

/// Words for people who have never seen npuscope.
namespace npuscope::story {

/// Without the sentences that name a flag or a part of the window.
std::string plainSentences(const std::string& text);

/// Moves such sentences from the slide's subtitle and warning to its notes.
void moveJargonToNotes(Slide& slide);

void addNote(Slide& slide, const std::string& paragraph);

/// All that the audience can read, but for the footer.
std::string textOn(const Slide& slide);

/// "the i.MX 93", "the development computer", or what the user calls the board.
std::string placeOf(const Result& result);

/// A stage's name, or "the function" and its name, since a name such as "report" reads as a plain word.
std::string nameOfPart(const FrameTime& frame, const std::string& part);

/// "16.7 FPS"
std::string describeFps(const Value& rate);

/// "one step", "three steps", "12 steps"
std::string countedInWords(std::size_t count, const std::string& noun);

} // namespace npuscope::story
