/* Stand-ins that let update.h be read alone. */
#pragma once
#include "../operators/add.h"

#define OPERATOR amp_add_SFX
#define PARAMETERS REAL x
#define ARGUMENTS *place, x
