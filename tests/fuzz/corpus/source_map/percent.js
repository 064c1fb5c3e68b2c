function t(i){return i.map(x=>x)
}
//# sourceMappingURL=data:,%7B%22version%22%3A3%2C%22sources%22%3A%5B%22../src/cart.ts%22%5D%2C%22names%22%3A%5B%22total%22%5D%2C%22mappings%22%3A%22AAAA%2CSAASA%2CCAAK%2CIACb%3BAACD%22%2C%22sourcesContent%22%3A%5B%22function%20total%28items%29%20%7B%5Cr%5Cn%5Ctreturn%20items.map%28%28x%29%20%3D%3E%20x%29%3B%5Cu2028%7D%5Cn%22%5D%7D
