// A cleared tab goes back to its page when that page's owner signs in again in another.

import { lastSeen } from "./owner.js";

const link = document.getElementById("resume");
const resume = () => lastSeen() === new URLSearchParams(link.search).get("owner") && location.replace(link.href);

addEventListener("storage", resume);
resume();
