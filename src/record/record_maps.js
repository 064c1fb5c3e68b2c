// Finds the source maps of the scripts in a profile, for its metadata.sourceMaps. A loader such as
// tsx keeps its maps only in the text that it gives to V8, so they are gone once the process is.
'use strict';

const { fileURLToPath, pathToFileURL } = require('node:url');

/**
 * @typedef {{callFrame: {scriptId: string, url: string}}} ProfileNode
 * @typedef {{url: string, mapUrl: URL}} MapPlace
 * @typedef {{url: string, sourceMap: object}} SavedMap
 */

/** The scripts that are worth a map: those of some profiles' nodes, but for Node's own and packages'. */
class SampledScripts {
    /** @type {Map<string, string>} the URLs of those that are still to be noted, by their ids */
    urls = new Map();
    /** @type {Map<string, MapPlace>} by URL */
    places = new Map();

    /** @param {ProfileNode[]} nodes */
    constructor(nodes) {
        for (const { scriptId, url } of nodes.map((node) => node.callFrame))
            if (url && !url.startsWith('node:') && !/(^|\/)node_modules\//.test(url)) this.urls.set(scriptId, url);
    }

    /** @param {{scriptId: string, sourceMapURL?: string | null}} script the parameters of Debugger.scriptParsed */
    note({ scriptId, sourceMapURL }) {
        const url = this.urls.get(scriptId);
        this.urls.delete(scriptId);
        if (!url || !sourceMapURL || this.places.has(url)) return;
        try {
            const mapUrl = new URL(sourceMapURL, sourceMapURL.startsWith('data:') ? undefined : asUrl(url));
            // Nothing is ever fetched.
            if (mapUrl.protocol === 'data:' || fileURLToPath(mapUrl)) this.places.set(url, { url, mapUrl });
        } catch {
            // It names no file of this machine.
        }
    }
}

/** @param {string} script a URL, or the path that a program gave to node:vm */
function asUrl(script) {
    return /^\w+:/.test(script) ? new URL(script) : pathToFileURL(script);
}

// Under --attach the profiled process runs the source of the next two functions, since its files may
// be on another machine. So they use nothing around them.

/**
 * The text of a file, or null if it cannot be read.
 * @param {string} href
 * @param {Pick<typeof import('node:fs'), 'readFileSync' | 'statSync'>} fs
 */
function readFileAt(href, fs) {
    try {
        return fs.statSync(new URL(href)).isFile() ? fs.readFileSync(new URL(href), 'utf8') : null;
    } catch {
        return null;
    }
}

/**
 * The debugger does not know a script that has been garbage collected. Node may still have its map,
 * as it does under tsx. Otherwise the script's file names it.
 * @param {string} url
 * @param {(url: string) => {payload: object} | undefined} findSourceMap that of node:module
 * @param {(href: string) => string | null} read
 */
function mapUrlOfCollected(url, findSourceMap, read) {
    try {
        const known = findSourceMap(url)?.payload;
        if (known) return `data:;base64,${Buffer.from(JSON.stringify(known)).toString('base64')}`;
    } catch {
        // Node's copy is broken.
    }
    return read(url)?.match(/(?<=^\/\/# sourceMappingURL=)\S+/gm)?.pop() ?? null;
}

/** @param {string} href a data: URL */
function decodeData(href) {
    const comma = href.indexOf(',');
    const data = href.slice(comma + 1);
    return /;base64$/i.test(href.slice(0, comma)) ? Buffer.from(data, 'base64').toString() : decodeURIComponent(data);
}

/**
 * A saved map's sources count from its script, and no longer from the map's own file.
 * @param {any} map
 * @param {URL} mapUrl
 */
function anchorSources(map, mapUrl) {
    for (const part of map.sections?.map((/** @type {any} */ section) => section.map) ?? [map]) {
        const root = part.sourceRoot ? part.sourceRoot.replace(/\/?$/, '/') : '';
        part.sources = part.sources.map((/** @type {string | null} */ source) =>
            source === null || /^\w+:/.test(source) ? source : new URL(root + source, mapUrl).href,
        );
        delete part.sourceRoot;
    }
}

/**
 * An entry of metadata.sourceMaps, or none if the map's file is missing. What is no source map is not
 * copied: an empty object stands for it, and hotspan reports that as broken.
 * @param {MapPlace} place
 * @param {string | null} fileText unused if the map is inline
 * @returns {SavedMap[]}
 */
function savedMap({ url, mapUrl }, fileText) {
    try {
        const isInline = mapUrl.protocol === 'data:';
        const text = isInline ? decodeData(mapUrl.href) : fileText;
        if (text === null) return [];
        const map = JSON.parse(text.replace(/^\uFEFF?(\)\]\}'.*)?/, ''));
        if (typeof map.mappings !== 'string' && !Array.isArray(map.sections)) return [{ url, sourceMap: {} }];
        if (!isInline && new URL('.', mapUrl).href !== new URL('.', asUrl(url)).href) anchorSources(map, mapUrl);
        return [{ url, sourceMap: map }];
    } catch {
        return [{ url, sourceMap: {} }];
    }
}

/**
 * Gives a profile the maps of its own scripts.
 * @param {{metadata?: object}} profile
 * @param {ProfileNode[]} nodes
 * @param {SavedMap[]} maps
 */
function withMaps(profile, nodes, maps) {
    const urls = new Set(nodes.map((node) => node.callFrame.url));
    const sourceMaps = maps.filter(({ url }) => urls.has(url));
    return sourceMaps.length ? { ...profile, metadata: { ...profile.metadata, sourceMaps } } : profile;
}

module.exports = { SampledScripts, mapUrlOfCollected, readFileAt, savedMap, withMaps };
