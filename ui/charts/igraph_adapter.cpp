#include "ui/charts/igraph_adapter.h"

#include <igraph.h>

#include <memory>
#include <mutex>

namespace npuscope {

std::vector<double> sugiyamaPositions(const std::vector<int>& rankOfVertex,
                                      const std::vector<std::pair<int, int>>& edges)
{
    constexpr igraph_integer_t mostSweeps = 24;
    const std::vector<igraph_integer_t> ranks(rankOfVertex.begin(), rankOfVertex.end());
    std::vector<igraph_integer_t> ends;
    ends.reserve(2 * edges.size());
    for (const auto& [from, to] : edges)
        ends.insert(ends.end(), {from, to});
    if (ends.empty())
        return {};

    // Debian builds igraph without thread-local state, and its default error handler aborts the program. Sugiyama's
    // loops do not ask the interruption handler, so callers keep each call small and cancel between calls.
    static std::mutex library;
    const std::scoped_lock lock(library);
    igraph_set_error_handler(igraph_error_handler_ignore);
    igraph_set_warning_handler(igraph_warning_handler_ignore);

    igraph_vector_int_t endsView;
    igraph_vector_int_t ranksView;
    igraph_vector_int_view(&endsView, ends.data(), std::ssize(ends));
    igraph_vector_int_view(&ranksView, ranks.data(), std::ssize(ranks));
    igraph_t graph;
    if (igraph_create(&graph, &endsView, std::ssize(ranks), true) != IGRAPH_SUCCESS)
        return {};
    const std::unique_ptr<igraph_t, decltype(&igraph_destroy)> graphOwner(&graph, igraph_destroy);
    igraph_matrix_t layout;
    if (igraph_matrix_init(&layout, 0, 0) != IGRAPH_SUCCESS)
        return {};
    const std::unique_ptr<igraph_matrix_t, decltype(&igraph_matrix_destroy)> layoutOwner(&layout,
                                                                                         igraph_matrix_destroy);
    if (igraph_layout_sugiyama(&graph, &layout, nullptr, nullptr, &ranksView, 1, 1, mostSweeps, nullptr)
        != IGRAPH_SUCCESS)
        return {};
    std::vector<double> positions(ranks.size());
    for (igraph_integer_t vertex = 0; vertex < std::ssize(ranks); ++vertex)
        positions[vertex] = MATRIX(layout, vertex, 0);
    return positions;
}

} // namespace npuscope
