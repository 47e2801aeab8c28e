import { supply_builtin_pack } from "./engine.js";
import { FILES } from "./generated/builtin.js";

supply_builtin_pack(Object.keys(FILES), Object.values(FILES));

export * from "./standalone.js";
