// Light or dark. Where a browser refuses storage, the choice lasts as long as the page.

const themeKey = "reproof-theme";

export function restoreTheme() {
  try {
    document.documentElement.dataset.theme = localStorage.getItem(themeKey) ?? "";
  } catch {
    // The system's choice stands.
  }
}

export function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  try {
    localStorage.setItem(themeKey, dataset.theme);
  } catch {
    // It is switched all the same.
  }
}
