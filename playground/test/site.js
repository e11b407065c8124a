// One server and one browser for each file of tests.

import { after } from "node:test";
import { startSite } from "./browser.js";

const site = await startSite();
after(site.stop);

export const { visit } = site;
