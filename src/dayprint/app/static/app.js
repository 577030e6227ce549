// Pages come whole from the server. These modules add only what needs a script.
import "./changes.js";
import "./ranges.js";
import "./sheet.js";
import "./upload.js";
