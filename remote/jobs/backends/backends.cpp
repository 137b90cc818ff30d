#include "remote/jobs/backends/backend.h"

#include "remote/jobs/backends/ethos/ethos_backend.h"
#include "remote/jobs/backends/neutron/neutron_backend.h"
#include "remote/jobs/backends/plain.h"
#include "remote/jobs/backends/tidl/tidl_backend.h"
#include "remote/jobs/backends/vx/vx_backend.h"

namespace npuscope {

const std::vector<const Backend*>& backends()
{
    static const std::vector list{
        &neutronBackend(), &vxBackend(), &tidlBackend(), &ethosBackend(), &plainBackend(),
    };
    return list;
}

} // namespace npuscope
