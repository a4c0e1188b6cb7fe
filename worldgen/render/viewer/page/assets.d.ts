// document.py makes this module from the folder's HTML, CSS and shaders, by file name.
declare const assets: Record<string, string>;
export default assets;
