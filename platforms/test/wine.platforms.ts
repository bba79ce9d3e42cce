import { wine } from "../src/machines/wine.js";
import { EVERYWHERE } from "../src/scenarios/index.js";
import { testOn } from "../src/suite.js";

testOn("Wine", wine, [...EVERYWHERE, "ignoredCase", "windows", "windowsPaths", "wineListings"]);
