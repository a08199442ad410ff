/** Reserved for the HTTP API and its live page. It has no API yet. */
package dev.muster.http;
