// Whether this file is built plain or checked. docs/checked-mode.md says what that means.
//
// A plain kernel in a checked program would read garbage, so each file says which it is. A checked link renames the
// plain files' call, which makes a mixed program fail to link. A Device refuses a mix across shared libraries.
#pragma once

extern "C" bool ThisFileWasBuiltWithoutCubegroupCheck();

namespace cubegroup::detail {

bool NoteCheckedFile(bool advises, bool wrapped);
bool NoteStrictFile();
bool NoteSimulatedFile();

#ifdef CUBEGROUP_SIM
inline const bool kHasSimulatedFile = NoteSimulatedFile();
#endif

#ifdef CUBEGROUP_CHECKED
// Each kind of file has a variable of its own name, so that the linker keeps one of each.
#if defined(CUBEGROUP_ADVISE)
inline const bool kHasAdvisedFile = NoteCheckedFile(true, true);
#elif defined(CUBEGROUP_WRAPPER)
inline const bool kHasWrappedCheckedFile = NoteCheckedFile(false, true);
#else
inline const bool kHasCheckedFile = NoteCheckedFile(false, false);
#endif
#ifdef CUBEGROUP_STRICT
inline const bool kHasStrictFile = NoteStrictFile();
#endif
#elif !defined(CUBEGROUP_LIBRARY)
[[gnu::visibility("hidden")]] inline const bool kHasPlainFile = ThisFileWasBuiltWithoutCubegroupCheck();
#endif

}  // namespace cubegroup::detail
