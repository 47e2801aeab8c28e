// The button for light and dark. Until it is pressed, the system decides; then the browser remembers.

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const announce = () => dispatchEvent(new Event("themechange"));

// A browser may refuse storage, and the button works all the same.
try {
  document.documentElement.style.colorScheme = localStorage.getItem("kennel-theme") ?? "";
} catch {}

prefersDark.addEventListener("change", announce);
document.getElementById("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : prefersDark.matches;
  style.colorScheme = isDark ? "light" : "dark";
  announce();
  try {
    localStorage.setItem("kennel-theme", style.colorScheme);
  } catch {}
});
