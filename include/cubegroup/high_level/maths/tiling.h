// The host's side of the high-level calls that work element by element.
#pragma once
