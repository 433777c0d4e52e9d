import { render } from "preact";
import { followTheme } from "../ui/theme";
import { PasskeyPage } from "./PasskeyPage";
import "../styles/index.css";

followTheme();
render(<PasskeyPage />, document.body);
