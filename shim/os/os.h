// The parts of the system that nearly every layer uses. The other headers of os/ are for a few.
#pragma once

#include "base/base.h"
#include "os/clock.h"
#include "os/env.h"
#include "os/file.h"
#include "os/message.h"
#include "os/path.h"
#include "os/system.h"
