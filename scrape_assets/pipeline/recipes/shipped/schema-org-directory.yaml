kind: directory
description: Any site that marks its businesses up as schema.org LocalBusiness or Organization.

discover:
  sitemap: auto
  or_follow_links: true
  exclude: '(?i)\.(pdf|jpe?g|png|gif|webp|svg|zip|docx?|xlsx?|mp[34]|ics|vcf)(\?|$)'
  max_pages: 10000

jsonld_type: LocalBusiness
items_per_page: any
fields:
  name: {jsonld: [name, legalName], required: true}
  address: {jsonld: [address.streetAddress, location.address.streetAddress, address]}
  city: {jsonld: [address.addressLocality, location.address.addressLocality]}
  state: {jsonld: [address.addressRegion, location.address.addressRegion]}
  postcode: {jsonld: [address.postalCode, location.address.postalCode]}
  country: {jsonld: [address.addressCountry, location.address.addressCountry]}
  phone: {jsonld: [telephone, contactPoint.telephone, address.telephone], many: true}
  email: {jsonld: [email, contactPoint.email], many: true}
  # Both, since `url` is often only the member's page in the directory.
  website: {jsonld: url|sameAs, type: url, many: true}
  category:
    jsonld: "@type"
    pattern: '(?:^|[/:])(?!(?:LocalBusiness|Organization|Place|Thing)$)(\w+)$'
  rating: {jsonld: aggregateRating.ratingValue, type: number}
  review_count: {jsonld: [aggregateRating.reviewCount, aggregateRating.ratingCount], type: integer}
  latitude: {jsonld: [geo.latitude, latitude], type: number}
  longitude: {jsonld: [geo.longitude, longitude], type: number}
