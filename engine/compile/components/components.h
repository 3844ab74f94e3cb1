// Compiles each component once: the layout of a part's data, its ports, its functions and its machine.
#pragma once

#include "engine/compile/code/statements.h"

namespace arche {

void compileComponents(Unit& unit);
// The last of the unit's components, which was added after the rest were compiled. TypeScript must be linked again.
void compileCopy(Unit& unit, ComponentInfo& copy);

// The steps, each in the file of its name.
void declarePort(Unit& unit, ComponentInfo& info, const PortDecl& decl);
void compilePortBodies(Unit& unit, ComponentInfo& info, Index port);
void declareStates(Unit& unit, ComponentInfo& info);
void compileMachine(Unit& unit, ComponentInfo& info);
void checkEffects(Unit& unit, ComponentInfo& info);

// Adds slots to the end of a part's data, and gives the offset of the first.
Index reserveData(Unit& unit, Component& component, std::uint64_t slots, const Span& span);
// Throws when the name is taken. Until its kind is set, the member is Broken.
Member& declareMember(const Unit& unit, ComponentInfo& info, const Name& name);
Index addVariable(Unit& unit, ComponentInfo& info, const Name& name, VariableKind kind, Index type,
                  const VariableDecl* decl);
// For a body that any message of the component may trigger.
MessageContext anyMessage(const Component& component);

}  // namespace arche
