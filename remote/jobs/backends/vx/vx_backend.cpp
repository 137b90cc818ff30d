#include "remote/jobs/backends/vx/vx_backend.h"

#include "core/accelerators/vx/family.h"
#include "remote/jobs/backends/delegate_backend.h"
#include "remote/jobs/backends/vx/vx_execution.h"

namespace npuscope {
namespace {

class VxBackend : public DelegateBackend {
public:
    using DelegateBackend::DelegateBackend;

protected:
    std::unique_ptr<Execution> prepareForNpu(const Preparation& preparation) const override
    {
        return std::make_unique<VxExecution>(preparation);
    }
};

} // namespace

const Backend& vxBackend()
{
    static const VxBackend backend(vxFamily());
    return backend;
}

} // namespace npuscope
