#pragma once

class QWidget;

namespace npuscope {

class Bench;
class Library;

/// Adds the sample models, has them estimated for the NPU, and opens the first one's layers. It first offers to fetch
/// the compiler if that is missing.
void trySamples(QWidget* parent, Library& library, Bench& bench);

} // namespace npuscope
