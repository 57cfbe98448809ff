kind: catalogue
description: The products of darwin.md, a Moldovan electronics shop, with prices and availability.
base_url: https://darwin.md

discover:
  sitemap: /sitemap.xml
  exclude_sitemaps: '/(categories|blogs|pages|promos|seo_filters)\.xml'
  # Paths without .html are categories or content.
  include: '\.html$'
  twins: '^/ru(?=/)'

jsonld_type: Product
fields:
  # Never the page's first item_id, which is a recommended product's.
  id: {jsonld: [sku, mpn]}
  name: {jsonld: name, css: "meta[property='og:title']::attr(content)", required: true}
  brand: {jsonld: brand}
  price:
    jsonld: [offers.price, offers.lowPrice, offers.priceSpecification.price]
    css: "meta[property='product:price:amount']::attr(content)"
    type: price
    required: true
  currency:
    jsonld: [offers.priceCurrency, offers.priceSpecification.priceCurrency]
    type: currency
    default: MDL
  availability: {jsonld: offers.availability, type: term}
  sku: {jsonld: [sku, mpn]}
  images:
    jsonld: image
    css: "meta[property='og:image']::attr(content)"
    type: url
    many: true
  category: {jsonld: [category, breadcrumb]}
